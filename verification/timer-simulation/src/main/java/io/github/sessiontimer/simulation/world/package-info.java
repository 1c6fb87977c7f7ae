/** What the library runs in: time, the network, the shards and the instances. Times and spans are in microseconds. */
package io.github.sessiontimer.simulation.world;
