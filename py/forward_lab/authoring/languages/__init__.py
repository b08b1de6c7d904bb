"""Translations: `.po` files beside the English, and what a site makes of them."""
