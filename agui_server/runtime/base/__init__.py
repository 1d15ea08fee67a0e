"""What every part of the runtime uses: the locked thread, shared services, access and quotas."""
