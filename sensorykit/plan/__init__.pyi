from .evenness import balance as balance
from .questions import Questions as Questions
from .servings import serving as serving, trials as trials
from .writing import Tasting as Tasting, write as write
