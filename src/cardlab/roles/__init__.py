"""What a game's cards, zones, actions and attributes are for, so that people can be shown them.

It comes from the game's declarations or else from some trial games, and never from a game in play.
"""
