"""Trying a draft from the editor: chatting with an assistant, playing the whole case, asking for checks."""
