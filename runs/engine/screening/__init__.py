"""Telling by rules whether a real conversation shows trouble, in English and German."""
