"""Answers the gateway's queries from the projections."""
