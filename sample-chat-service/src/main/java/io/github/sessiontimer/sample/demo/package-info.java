/** What only the demo's page needs. A real service leaves this out. */
@NullMarked
package io.github.sessiontimer.sample.demo;

import org.jspecify.annotations.NullMarked;
