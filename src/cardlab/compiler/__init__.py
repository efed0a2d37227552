"""Compile plain Python rules and bots to native code that calls the engine directly."""
