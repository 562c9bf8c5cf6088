from ninja import Router

# One for all calls: of two routers with the same path, only the first would answer.
router = Router()
