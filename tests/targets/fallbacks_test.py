"""What other processors and macOS use in place of SSE2 and of Linux's own calls, run here as `sinew_portable`."""

from any_target import AnyTarget
from support import SinewTest, main


class Fallbacks(AnyTarget, SinewTest):
    pass


if __name__ == "__main__":
    main()
