"""From dishes as they were read to the records that training reads."""
