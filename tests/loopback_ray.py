"""`ray`, for a worker node on loopback.

RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0 keeps Ray from asking a public DNS server for its address, but `ray start` then
refuses to join a cluster. This lifts that refusal alone.
"""

from types import SimpleNamespace

from ray.scripts import scripts

scripts.ray_constants = SimpleNamespace(**vars(scripts.ray_constants) | {"ENABLE_RAY_CLUSTER": True})
scripts.main()
