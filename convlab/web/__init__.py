"""What every page shares: template tags, forms, headers and paging."""
