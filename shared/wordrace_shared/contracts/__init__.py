"""What the services say to each other and keep in the log. Nothing here does IO."""
