"""What to say when an optional dependency is not installed."""


def how_to_install(extra: str) -> str:
    """The remedy for a missing extra. It gives no bare name, since the package is not on PyPI."""
    return (
        f"Run `pip install '.[{extra}]'` in a checkout of Memory Atlas, or "
        f"`pip install 'mkdocs-memory-atlas[{extra}] @ URL'` with the URL that you installed it from."
    )
