time.stops@editor: "about {1}, until the budget stops the run near call {2}; raise the budget under Edit › More settings"
time.budget@editor: "about {1}, limited by the budget, which keeps the calls to {2} at once; raise the budget under Edit › More settings"
