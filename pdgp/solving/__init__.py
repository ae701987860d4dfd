"""Extensions and status, from the encodings in `encodings/`. Only this package touches clingo."""
