"""Raw ingredient lines to canonical foods and allergens."""
