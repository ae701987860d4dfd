"""From findings to frameworks, verdicts, a recommendation and the reasons for them."""
