"""How players find each other: the inbox, invitations, blocks and their own games."""
