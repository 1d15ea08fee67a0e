"""Records, errors, ids and text: what every other part builds on."""
