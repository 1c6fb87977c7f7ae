/** What the application, its handlers, its operators and bad luck do. */
package io.github.sessiontimer.simulation.workload;
