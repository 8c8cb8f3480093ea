from .evenness import balance as balance
from .servings import serving as serving, trials as trials
