from tests.support.nats_versions import chosen_nats


def fetch_programs():
    chosen_nats()
