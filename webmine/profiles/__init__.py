"""Usage profiles, the criteria that judge them, and the questionnaire that checks the criteria."""
