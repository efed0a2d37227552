"""What the networks of Brutal and Curator see."""
