use super::*;

/// Gives a link's bytes a second and round trip at a time. A round trip of `None` means no replies.
type Conditions = fn(f64) -> (f64, Option<f64>);

#[derive(Debug)]
struct Sent {
    at: f64,
    bytes: usize,
    /// The seconds from sending the frame until its last byte has left the queue.
    queued: f64,
}

/// Simulates twenty seconds, in steps of a millisecond, of frames that need `wanted` bytes each.
fn simulate(limits: RateLimits, wanted: usize, jitter: f64, conditions: Conditions) -> Vec<Sent> {
    let mut pacer = Pacer::new(limits);
    let mut random = fastrand::Rng::with_seed(9);
    let mut frames = Vec::new();
    let mut replies = VecDeque::<f64>::new();
    let mut free = 0.0_f64;
    let mut next_frame = 0.25;
    for now in (0..20_000).map(|tick| f64::from(tick) / 1000.0) {
        while replies.pop_front_if(|due| *due <= now).is_some() {
            pacer.on_ack(now);
        }
        let (rate, round_trip) = conditions(now);
        let mut transmit = |bytes: usize, has_query: bool| {
            free = free.max(now) + bytes as f64 / rate;
            if has_query && let Some(round_trip) = round_trip {
                replies.push_back(free + round_trip + random.f64() * jitter);
            }
            free - now
        };
        let is_due = now >= next_frame && now >= pacer.ready_at(now);
        if (now == 0.0 || is_due) && pacer.wants_ping(now) {
            transmit(4, true);
            pacer.on_ping(now);
        }
        if is_due {
            let bytes = wanted.min(pacer.budget());
            let has_query = pacer.estimate().is_some();
            frames.push(Sent { at: now, bytes, queued: transmit(bytes, has_query) });
            pacer.on_send(now, bytes, has_query);
            next_frame = (next_frame + FRAME).max(now + FRAME / 2.0);
        }
    }
    frames
}

/// Returns the frames a second, bytes a second and longest time in the queue between two times.
fn summary(frames: &[Sent], from: f64, to: f64) -> (f64, f64, f64) {
    let within = || frames.iter().filter(|frame| (from..to).contains(&frame.at));
    let bytes: usize = within().map(|frame| frame.bytes).sum();
    (
        within().count() as f64 / (to - from),
        bytes as f64 / (to - from),
        within().map(|frame| frame.queued).fold(0.0, f64::max),
    )
}

#[test]
fn a_slow_link_is_filled_but_never_queues() {
    let cases: [(Conditions, f64, f64); 2] =
        [(|_| (32e3, Some(0.1)), 32e3, 12.0), (|_| (250e3, Some(0.1)), 250e3, 25.0)];
    for (conditions, rate, least_frames) in cases {
        for jitter in [0.0, 0.02] {
            let found @ (frames, bytes, queued) =
                summary(&simulate(RateLimits::default(), 200_000, jitter, conditions), 1.5, 20.0);
            assert!(
                frames >= least_frames && bytes > rate * 0.65 && queued < 0.14,
                "{rate} {jitter}: {found:?}"
            );
        }
    }
}

#[test]
fn a_fast_link_gives_nothing_up_however_far_or_jittery() {
    let cases: [Conditions; 3] =
        [|_| (50e6, Some(0.0005)), |_| (5e6, Some(0.1)), |_| (5e6, Some(0.4))];
    for conditions in cases {
        let frames = simulate(RateLimits::default(), 60_000, 0.01, conditions);
        assert!(
            frames.iter().filter(|frame| frame.at > 3.0).all(|frame| frame.bytes == 60_000),
            "{:?}",
            conditions(0.0)
        );
        assert!(summary(&frames, 3.0, 20.0).0 > 29.5, "{:?}", summary(&frames, 3.0, 20.0));
    }
}

#[test]
fn it_recovers_within_two_seconds_of_a_tenfold_drop_and_speeds_up_again() {
    let frames = simulate(RateLimits::default(), 200_000, 0.0, |now| {
        (if (5.0..12.0).contains(&now) { 32e3 } else { 320e3 }, Some(0.1))
    });
    let slowed @ (rate, _, queued) = summary(&frames, 7.0, 12.0);
    assert!(rate >= 12.0 && queued < 0.15, "{slowed:?}");
    assert!(summary(&frames, 14.0, 20.0).1 > 280e3, "{:?}", summary(&frames, 14.0, 20.0));
}

#[test]
fn a_longer_delay_is_not_mistaken_for_a_slow_link_for_long() {
    let frames = simulate(RateLimits::default(), 30_000, 0.0, |now| {
        (5e6, Some(if now < 5.0 { 0.02 } else { 0.25 }))
    });
    assert!(summary(&frames, 11.0, 20.0).1 > 850e3, "{:?}", summary(&frames, 11.0, 20.0));
}

#[test]
fn without_replies_it_keeps_to_the_cap_and_never_stalls() {
    let limits = RateLimits { always: None, unmeasured: Some(30e3) };
    let silent @ (frames, bytes, _) =
        summary(&simulate(limits, 200_000, 0.0, |_| (1e6, None)), 0.25, 20.0);
    assert!(frames >= 12.0 && (25e3..30.2e3).contains(&bytes), "{silent:?}");

    let frames =
        simulate(limits, 20_000, 0.0, |now| (1e6, (!(5.0..11.0).contains(&now)).then_some(0.05)));
    assert!(summary(&frames, 8.5, 11.0).0 >= 12.0 && summary(&frames, 15.0, 20.0).1 > 550e3);
}

#[test]
fn a_cap_that_the_user_sets_holds_on_any_link() {
    let frames =
        simulate(RateLimits { always: Some(10e3), unmeasured: None }, 200_000, 0.0, |_| {
            (5e6, Some(0.01))
        });
    assert!((8e3..10.1e3).contains(&summary(&frames, 0.25, 20.0).1));
}
