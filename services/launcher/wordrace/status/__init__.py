"""`wordrace status`: how an installation is, and what is wrong with it."""
