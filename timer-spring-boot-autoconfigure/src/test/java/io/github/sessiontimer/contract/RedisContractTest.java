package io.github.sessiontimer.contract;

import org.junit.jupiter.api.Tag;

@Tag("store")
class RedisContractTest extends ContractSuite {}
