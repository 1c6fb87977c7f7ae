/** The REST API. */
@NullMarked
package io.github.sessiontimer.sample.web;

import org.jspecify.annotations.NullMarked;
