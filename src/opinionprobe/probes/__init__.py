"""From a survey or items to requests, and from responses to saved answers. Both harnesses go through here."""
