"""Finding a plan that every agent accepts, or showing which demands leave room for none."""
