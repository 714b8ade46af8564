"""Surveys: questions, and how groups of people answered them."""
