"""The one error that users see without a traceback."""


class UserError(Exception):
    """A fault that the user can fix. The message names the cause and the fix."""
