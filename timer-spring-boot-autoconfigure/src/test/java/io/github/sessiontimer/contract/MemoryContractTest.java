package io.github.sessiontimer.contract;

import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(QuickListing.class)
class MemoryContractTest extends ContractSuite {}
