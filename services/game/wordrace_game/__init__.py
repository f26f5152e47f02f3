"""The game service: rules, matches and views."""
