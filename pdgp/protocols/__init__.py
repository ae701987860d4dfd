"""The shipped protocols. Each is a package with the same modules.

`moves` and `syntax` say what can be said. `state`, `conditions` and `effects` are the parts of the
table in `rules`. `narration` words a move, `reader` checks what the rules cannot, and `game` puts
it all together as `PROTOCOL`, which is where `dialogue.registry` looks.
"""
