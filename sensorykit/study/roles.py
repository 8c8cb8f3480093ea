"""The role of a column that is not analysed."""


class SetAside(str):
    """A role that keeps its reason.

    >>> role = SetAside("empty")
    >>> role, role.reason
    ('set aside: empty', 'empty')
    """

    reason: str

    def __new__(cls, reason: str) -> "SetAside":
        role = super().__new__(cls, f"set aside: {reason}")
        role.reason = reason
        return role

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return SetAside, (self.reason,)
