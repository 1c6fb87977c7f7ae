/** The starter and its peers, each a program of its own behind one small interface. */
@NullMarked
package io.github.sessiontimer.benchmarks.systems;

import org.jspecify.annotations.NullMarked;
