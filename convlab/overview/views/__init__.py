"""The overview, insights and guide pages."""
