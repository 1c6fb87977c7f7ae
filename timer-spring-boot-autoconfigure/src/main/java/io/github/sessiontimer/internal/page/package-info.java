/** Serves the page for operators. Its HTML, CSS and JavaScript are resources of this package. */
@NullMarked
package io.github.sessiontimer.internal.page;

import org.jspecify.annotations.NullMarked;
