from lucid.trials.faults import FAULTS


def test_a_short_chaos_run_meets_every_fault_and_loses_nothing(new_stack):
    stack = new_stack(env={"LUCID_LEASE_SECONDS": "4", "LUCID_SWEEP_SECONDS": "1", "LUCID_WORKERS": "2"})
    report = stack.manage("chaos", "--seed", 7, "--faults", len(FAULTS))
    assert [name for name in FAULTS if name not in report] == []
    assert " 0  wakes that lost their worker" not in report
    assert "Nothing was lost, doubled or stuck" in report
    assert not stack.home.exists()
