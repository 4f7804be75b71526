"""How to do well by a user, beyond any one interest. See docs/knowhow.md."""
