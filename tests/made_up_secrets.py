"""Secrets that are made up as the tests run, so that none is committed."""

import random
import string

ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"
BASE32 = string.ascii_uppercase + "234567"


def noise(length, alphabet=ALNUM, seed=0):
    return "".join(random.Random(f"{seed} {length}").choices(alphabet, k=length))


def token(seed=0):
    return "ghp_" + noise(36, seed=seed)


def private_key(seed=0):
    body = "\n".join(noise(64, seed=f"{seed} {line}") for line in range(4))
    return "\n".join(["-----BEGIN RSA " + "PRIVATE KEY-----", body, "-----END RSA " + "PRIVATE KEY-----"])
