"""Locutions, the protocol as a rule table, its referee, and checking transcripts."""
