"""The public JSON format. Fields may be added, and none may be renamed or taken away."""
