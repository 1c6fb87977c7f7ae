package io.github.sessiontimer.contract;

import org.junit.jupiter.api.Nested;

/** The one contract that every store keeps. The run that is tagged "store" is on Redis. */
abstract class ContractSuite {

    @Nested
    class Calls extends CallsContract {}

    @Nested
    class Leases extends LeasesContract {}

    @Nested
    class OwedDeliveries extends OwedDeliveriesContract {}

    @Nested
    class Stages extends StagesContract {}

    @Nested
    class OwnStages extends OwnStagesContract {}

    @Nested
    class StagesFromStart extends StagesFromStartContract {}

    @Nested
    class Reschedules extends ReschedulesContract {}

    @Nested
    class Hours extends HoursContract {}

    @Nested
    class Sequences extends SequencesContract {}

    @Nested
    class Pauses extends PausesContract {}

    @Nested
    class NumberedPauses extends NumberedPausesContract {}

    @Nested
    class Deadlines extends DeadlinesContract {}

    @Nested
    class Backlogs extends BacklogsContract {}

    @Nested
    class Order extends OrderContract {}

    @Nested
    class TimeUsed extends TimeUsedContract {}

    @Nested
    class Repeats extends RepeatsContract {}

    @Nested
    class StageLists extends StageListsContract {}

    @Nested
    class Workers extends WorkersContract {}

    @Nested
    class DeadLetters extends DeadLettersContract {}

    @Nested
    class Failures extends FailuresContract {}

    @Nested
    class Lists extends ListsContract {}

    @Nested
    class Groups extends GroupsContract {}

    @Nested
    class Fairness extends FairnessContract {}

    @Nested
    class SuspendedGroups extends SuspendedGroupsContract {}

    @Nested
    class KeptHistory extends KeptHistoryContract {}

    @Nested
    class SuspendedOverdue extends SuspendedOverdueContract {}

    @Nested
    class Input extends InputContract {}
}
