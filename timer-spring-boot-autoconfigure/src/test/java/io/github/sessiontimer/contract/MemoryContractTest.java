package io.github.sessiontimer.contract;

class MemoryContractTest extends ContractSuite {}
