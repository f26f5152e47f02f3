"""What each day brings: its rules version, its seeds and its prizes."""
