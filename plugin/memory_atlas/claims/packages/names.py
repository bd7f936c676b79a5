"""Matching the name that a note gives a package (`Next.js`) with the one in its manifest (`next`)."""

import re
from functools import lru_cache

from memory_atlas.repo.manifests import Ecosystem
from memory_atlas.repo.roles import words

PLATFORMS = words(
    """node python go rust rustedition java dotnet dotnetframework dotnetstandard c# ruby php swift dart flutter ios
    macos tvos watchos visionos npm pnpm yarn bun deno uv gradle maven terraform elixir erlang zig"""
)
"""The languages, runtimes and build tools. A package that has one of these names is something else."""
NOT_PACKAGES = words(
    """redis valkey postgres postgresql pg mysql mysql2 mariadb sqlite sqlite3 mongo mongodb elasticsearch opensearch
    clickhouse kafka rabbitmq cassandra neo4j oracle mssql h2 memcached nats etcd consul vault minio mqtt amqp ldap
    docker kubernetes k8s helm git github gitlab ubuntu debian alpine windows android linux chrome chromium firefox
    http http2 https tls ssl oauth oauth2 oidc saml jwt openapi swagger graphql grpc protobuf jsonrpc jsonschema
    json yaml toml xml html css csv markdown semver uuid utf unicode ip zip mcp api sdk cli app core
    openai anthropic claude gemini mistral ollama stripe slack twitter"""
)
"""Servers, services, protocols and formats. A package of the same name is only a client, with versions of its own."""

_SPELLINGS = {
    "golang": "go",
    "cpython": "python",
    "msrv": "rust",
    "rustc": "rust",
    "edition": "rustedition",
    "jdk": "java",
    "openjdk": "java",
    "dotnetsdk": "dotnet",
    "dartsdk": "dart",
    "fluttersdk": "flutter",
    "exposdk": "expo",
    "dotnetcore": "dotnet",
    "aspnetcore": "dotnet",
    "csharp": "c#",
    "swifttools": "swift",
    "rubyonrails": "rails",
    "tailwind": "tailwindcss",
    "materialui": "mui",
    "aisdk": "ai",
    "turborepo": "turbo",
    "drf": "djangorestframework",
    "efcore": "entityframeworkcore",
    "pytorch": "torch",
}
_PRODUCTS = tuple(
    (re.compile(pattern), product)
    for pattern, product in (
        (r"@remix-run/(?:react|node|dev)", "remix"),
        (r"@mui/material|@material-ui/core", "mui"),
        (r"react-router-dom", "reactrouter"),
        (r"@reduxjs/toolkit", "reduxtoolkit"),
        (r"@sveltejs/kit", "sveltekit"),
        (r"drizzle-orm", "drizzle"),
        (r"@chakra-ui/react", "chakraui"),
        (r"antd", "antdesign"),
        (r"@inertiajs/(?:react|vue3|svelte)|inertiajs/inertia-laravel", "inertia"),
        (r"symfony/framework-bundle", "symfony"),
        (r"rspec-(?:rails|core)", "rspec"),
        (r"org\.springframework\.boot(?::.*)?", "springboot"),
        (r"org\.jetbrains\.kotlin(?:\.\w+|:kotlin-(?:stdlib|gradle-plugin).*)", "kotlin"),
        (r"org\.junit(?:\.jupiter)?:.*", "junit"),
        (r"io\.quarkus(?:\.platform:.*)?", "quarkus"),
        (r"microsoft\.entityframeworkcore(?:\.(?:design|sqlserver|sqlite))?", "entityframeworkcore"),
    )
)
_MAIN_PACKAGES = words("core framework client cli test bom")
_FRAMEWORK_PREFIX = re.compile(r"^(?:react|vue|svelte|solid)-")
_MAJOR_SUFFIX = re.compile(r"[/.]v\d+$")
_PUNCTUATION = re.compile(r"[^a-z0-9#]+")


@lru_cache(maxsize=16_384)
def key_of(name: str) -> str:
    """A name without its case, spacing and `.js`, so that all its spellings are equal.

    One that is written with its scope keeps the `@`, since it can mean no package of another scope.
    """
    if name.startswith("@") and "/" in name:
        return f"@{key_of(name.lstrip('@'))}"
    key = _PUNCTUATION.sub("", re.sub(r"^\.net\b", "dotnet", name.lower()))
    key = key.removesuffix("js") if len(key) > 4 else key
    return _SPELLINGS.get(key, key)


@lru_cache(maxsize=16_384)
def keys_of(ecosystem: Ecosystem, package: str) -> frozenset[str]:
    """The keys of all the names that a note may give a package."""
    package = package.lower()
    names = {
        package,
        package.lstrip("@"),
        *(product for pattern, product in _PRODUCTS if pattern.fullmatch(package)),
    }
    if ecosystem is Ecosystem.GO:
        parts = _MAJOR_SUFFIX.sub("", package).split("/")
        names |= {"/".join(parts), "/".join(parts[-2:]), parts[-1]}
    elif ecosystem is Ecosystem.MAVEN:
        artifact = package.rpartition(":")[2]
        names |= {artifact, artifact.removesuffix("-core").removesuffix("-bom")}
    elif "/" in package and not package.startswith("@types/"):
        owner, _, name = package.partition("/")
        short = f"{owner}/{_FRAMEWORK_PREFIX.sub('', name)}"
        names |= {short, short.lstrip("@")}
        if name in _MAIN_PACKAGES:
            names.add(owner)
        elif ecosystem is Ecosystem.COMPOSER or "-" in name or key_of(name) == key_of(owner):
            names.add(name)
    return frozenset(map(key_of, names))


def family_of(package: str) -> str:
    """The key of a package's scope or vendor, if it has one."""
    return key_of(package.partition("/")[0]) if "/" in package and not package.startswith("@types/") else ""
