"""What every package needs: errors, files, limits, numbers, parsing and processes."""
