"""The engine for any dialogue game: referee, transcripts and audit. It knows no protocol."""
